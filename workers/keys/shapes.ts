/** Once a task has this many shapes, an object with other fields has none. */
const MAX_SHAPES = 256;

/** An object's field names in enumeration order and sorted. `id` identifies `sortedFields`. */
export interface Shape {
  fields: string[];
  sortedFields: string[];
  id: number;
}

const ids = new Map<string, number>();
/** The most recent shape at each depth. */
const recentShapes: (Shape | undefined)[] = [];

/** The result's `id` is valid until `clearShapes` is called. */
export function getShape(object: object, depth: number): Shape | undefined {
  const recent = recentShapes[depth];
  let matchedCount = 0;
  for (const field in object) matchedCount = recent?.fields[matchedCount] === field ? matchedCount + 1 : -1;
  if (matchedCount === recent?.fields.length) return recent;
  const fields = Object.keys(object);
  const sortedFields = fields.toSorted();
  const name = JSON.stringify(sortedFields);
  if (!ids.has(name) && ids.size < MAX_SHAPES) ids.set(name, ids.size);
  const id = ids.get(name);
  return (recentShapes[depth] = id === undefined ? undefined : { fields, sortedFields, id });
}

export function clearShapes(): void {
  ids.clear();
  recentShapes.length = 0;
}
