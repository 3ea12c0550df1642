import { startTaskWorker } from './task/start-worker.ts';

startTaskWorker();
