// Runs diagrams on bpmn-engine, with feelin for their expressions. It reads a list of
// jobs from standard input, and prints a list of runs. The argument is a folder with both packages.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const require = createRequire(resolve(process.argv[2], 'package.json'));
const { Engine } = require('bpmn-engine');
const { evaluate } = await import(pathToFileURL(require.resolve('feelin')).href);

/** @typedef {Record<string, string | number | boolean | null>} Values */
/** @typedef {{XML: string, Start: Values, Later: Values[]}} Job what unknown scripts write, in turn, is in Later */
/** @typedef {{Tasks: string[], End: string}} Run */

/**
 * @param {Job} job
 * @returns {Promise<Run>}
 */
function run(job) {
  const values = { ...job.Start };
  /** @type {string[]} */
  const tasks = [];
  let turn = 0;
  const scripts = {
    register() {},
    /**
     * @param {string} language
     * @param {{id: string, behaviour: Record<string, any>}} element
     */
    getScript(language, { id, behaviour }) {
      return language && {
        /**
         * @param {unknown} _scope
         * @param {(error: null, result?: boolean) => void} done
         */
        execute(_scope, done) {
          if (behaviour.conditionExpression) {
            return done(null, evaluate(behaviour.conditionExpression.body, values).value === true);
          }
          tasks.push(id);
          if (language === 'feel') {
            values[id.split('_')[1]] = evaluate(behaviour.script, values).value;
          } else {
            Object.assign(values, job.Later[turn++ % job.Later.length]);
          }
          return done(null);
        },
      };
    },
  };
  return new Promise((finish) => {
    const end = (/** @type {Error | null} */ error) => finish({ Tasks: [...tasks], End: error ? error.message : 'completed' });
    // If the engine waits for ever, Node has nothing left to do.
    process.removeAllListeners('beforeExit').once('beforeExit', () => setImmediate(end, new Error('hung')));
    new Engine({ source: job.XML, scripts }).execute(end).catch(end);
  });
}

const runs = [];
for (const job of JSON.parse(readFileSync(0, 'utf8'))) {
  runs.push(await run(job));
}
console.log(JSON.stringify(runs));
