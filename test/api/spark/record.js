// Records Spark's answers: SPARK_SHELL=/path/to/spark-shell node test/api/spark/record.js
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { files, prelude, questions } from './questions.js';

const script = `
import org.apache.spark._, org.apache.spark.rdd.RDD
object Questions {
  def json(value: Any): String = value match {
    case x: Double if x.isNaN || x.isInfinite => json(x.toString)
    case x: String => "\\"" + x + "\\""
    case xs: Array[_] => xs.map(json).mkString("[", ",", "]")
    case xs: Product => json(xs.productIterator.toArray)
    case x => x.toString
  }
  def run(sc: SparkContext): Unit = {
    sc.setLogLevel("OFF")
    ${prelude.scala}
    val out = new java.io.PrintWriter("answers")
    def ask(question: => Any) = out.println(scala.util.Try(json(question)).getOrElse(json("throws")))
    ${questions.map(([, scala]) => `ask(${scala})`).join('\n')}
    out.close()
  }
}
Questions.run(SparkContext.getOrCreate())
System.exit(0)
`;

const directory = mkdtempSync(join(tmpdir(), 'kindling-spark-'));
try {
  for (const [path, text] of Object.entries({ ...files, 'ask.scala': script })) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  execFileSync(
    process.env.SPARK_SHELL ?? 'spark-shell',
    ['--master', 'local[2]', '--conf', 'spark.ui.enabled=false', '-I', 'ask.scala'],
    {
      cwd: directory,
      stdio: ['ignore', 'inherit', 'inherit'],
      env: { ...process.env, SPARK_LOCAL_IP: '127.0.0.1' },
    },
  );
  const answers = readFileSync(join(directory, 'answers'), 'utf8').trim().split('\n');
  const rows = questions.map(([question], i) => `  ${JSON.stringify(question)}: ${answers[i]}`);
  writeFileSync(new URL('answers.json', import.meta.url), `{\n${rows.join(',\n')}\n}\n`);
} finally {
  rmSync(directory, { recursive: true });
}
