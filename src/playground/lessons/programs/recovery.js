const slow = sc
  .range(1, 9, 1, 8)
  .map((n) => {
    const end = Date.now() + 400;
    while (Date.now() < end); // stands for hard work
    return n;
  })
  .cache();

await sc.range(2).count(); // starts the workers
const job = slow.sum();
await new Promise((resume) => setTimeout(resume, 600));
await sc.killExecutor(0);

console.log('Despite the kill:', await job);
console.log('With the cache mended:', await slow.sum());
