/** The types of the package's `worker.js` and `driver.js`, which are files to serve and export nothing. */
export type {};
