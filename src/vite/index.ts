import { eachMapping, type SourceMapInput, TraceMap } from '@jridgewell/trace-mapping';
import { createFilter, type FilterPattern, type Plugin, version as viteVersion } from 'vite';
import { capture } from '../closure/capture.ts';
import { encodeSourceLocation, UNKNOWN_SOURCE_LOCATION } from '../closure/source-location.ts';
import { addCaptures, CAPTURE_NAME, type CaptureOptions } from '../languages/typescript/add-captures.ts';

export interface KindlingPluginOptions {
  /** The modules whose functions have their captured variables serialized. The default is all of them. */
  include?: FilterPattern;
  /** The modules not to transform. The default is those in `node_modules`. */
  exclude?: FilterPattern;
}

const RUNTIME = 'virtual:kindling-rdd/capture';
const RESOLVED_RUNTIME = `\0${RUNTIME}`;
const RUNTIME_SOURCE = `export default ${String(capture)};`;
/** The dev server also transforms classic workers and scripts, which cannot import. A declaration is hoisted. */
const INLINE_RUNTIME = `\n;function ${CAPTURE_NAME}(...args) { return (${String(capture)})(...args); }`;
const MINIMUM_VITE_VERSION = 6;
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$|[?&]html-proxy\b.*\.js$/;
const NOT_CODE = /[?&](raw|url|worker|sharedworker|type=style)\b/;

/**
 * Serializes the variables that the functions of a Vite app capture, with no `closure()`.
 *
 * @example
 * import kindling from 'kindling-rdd/vite';
 * export default defineConfig({ plugins: [kindling()] });
 */
export default function kindling({
  include,
  exclude = /\/node_modules\//,
}: KindlingPluginOptions = {}): Plugin {
  if (parseInt(viteVersion) < MINIMUM_VITE_VERSION) {
    throw new Error(
      `The plugin kindling-rdd/vite requires Vite ${MINIMUM_VITE_VERSION} or later, but this app has Vite ${viteVersion}. ` +
        'Upgrade Vite, or remove the plugin and pass outside variables with closure().',
    );
  }
  const isIncluded = createFilter(include, exclude);
  return {
    name: 'kindling-rdd',
    // By then TypeScript, JSX and components have become plain JavaScript.
    enforce: 'post',
    applyToEnvironment: ({ config }) => config.consumer === 'client',
    resolveId: (id) => (id === RUNTIME ? RESOLVED_RUNTIME : undefined),
    load: (id) => (id === RESOLVED_RUNTIME ? RUNTIME_SOURCE : undefined),

    transform(source, id) {
      const [path] = id.split('?');
      if (!(SCRIPT.test(path) || SCRIPT.test(id)) || NOT_CODE.test(id) || !isIncluded(path)) return undefined;
      const isDevServer = this.environment.mode === 'dev';
      // A minifier joins lines, so only the dev server can map a stack frame to its source line.
      const options: CaptureOptions = isDevServer
        ? { getSourceLocation: createLocationMapper(this.getCombinedSourcemap() as SourceMapInput) }
        : { getSourceLocation: () => UNKNOWN_SOURCE_LOCATION, forBundle: true };
      let code: ReturnType<typeof addCaptures>;
      try {
        code = addCaptures(source, options);
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        // Vite may accept the syntax, so this plugin must not fail the build.
        this.warn(`${error.message}. Functions in this module need closure() for their outside variables.`);
        return undefined;
      }
      if (!code.hasChanged()) return undefined;
      if (isDevServer) code.append(INLINE_RUNTIME);
      else code.prepend(`import ${CAPTURE_NAME} from '${RUNTIME}';`);
      return { code: code.toString(), map: code.generateMap({ hires: 'boundary' }) };
    },
  };
}

/** Earlier plugins have regenerated the module. `map` maps its lines to those of the user's source. */
function createLocationMapper(map: SourceMapInput): CaptureOptions['getSourceLocation'] {
  const lines: (number | undefined)[] = [];
  eachMapping(new TraceMap(map), ({ generatedLine, originalLine }) => {
    lines[generatedLine] ??= originalLine ?? undefined;
  });
  return (firstLine, lastLine) => encodeSourceLocation(lines.slice(firstLine, lastLine + 1));
}
