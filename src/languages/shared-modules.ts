/**
 * The engine's modules that a runtime script may import. They are not bundled into the script: it receives the driver's
 * own instances, as the argument `sharedModules`. The build fails for an import that is missing from this list.
 */
export * from '../closure/closure.ts';
export * from '../data/codec.ts';
export * from '../data/value-map.ts';
export * from '../errors.ts';
export * from '../plan/serialized-error.ts';
export * from '../plan/steps.ts';
export * from '../planner/index.ts';
export * from '../rdd/frontend.ts';
