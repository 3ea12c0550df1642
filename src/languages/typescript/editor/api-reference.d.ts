/** The public API's doc comments, which `tools/reference/reference-module.ts` reads at build time. */
declare module 'virtual:api-reference' {
  export interface ApiMember {
    name: string;
    signature: string;
    summary: string;
    example?: string;
    /** The return type, if it is an API class. */
    gives?: string;
  }
  /** The members of each class. */
  const reference: Record<string, ApiMember[] | undefined>;
  export default reference;
}
