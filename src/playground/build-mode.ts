/** True in `kindling.html`, which cannot load other files such as the service worker or a language runtime. */
export const IS_ONE_FILE = import.meta.env.MODE === 'one-file';
