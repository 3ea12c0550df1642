import { expose } from 'comlink';
import { VERSION } from '../src/plan/version.ts';
import { WorkerDriver } from '../src/program/runner/in-worker/driver.ts';
import type { DriverApi } from '../src/program/runner/protocol.ts';
import { canCompile } from './pipeline/codegen/compile.ts';
import { restrictWorkerGlobals } from './task/restrict-globals.ts';

let driver: WorkerDriver;

const api: DriverApi = {
  start(port, options) {
    driver = new WorkerDriver(port, options);
    return { version: VERSION, canCompile: canCompile() };
  },
  run: (request) => driver.run(request),
};

restrictWorkerGlobals();
expose(api);
