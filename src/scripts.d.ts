/** See tools/build/runtime-scripts.ts. */
declare module '*?runtime-script' {
  const script: string;
  export default script;
}

declare module '*?script' {
  const script: string;
  export default script;
}
