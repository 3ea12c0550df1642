import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { getSeriesColor } from '../activity/format.ts';
import type { Scene } from './scene.ts';
import {
  createAnchorMeasurer,
  computePartitionEdges,
  type ProvenancePath,
  computeProvenancePaths,
  type Edge,
} from './edges.ts';

/** An SVG overlay on its parent element, computed after layout. */
export function EdgeLayer({ scene }: { scene: Scene }): JSX.Element {
  const svg = useRef<SVGSVGElement>(null);
  const [paths, setPaths] = useState<{ edges: Edge[]; provenance: ProvenancePath[] }>({
    edges: [],
    provenance: [],
  });
  useLayoutEffect(() => {
    const diagram = svg.current!.parentElement!;
    const measureAnchor = createAnchorMeasurer(diagram);
    const { graph, slots, provenance } = scene;
    setPaths({
      edges: computePartitionEdges(graph, slots, measureAnchor, diagram.clientWidth),
      provenance: provenance ? computeProvenancePaths(provenance, graph, slots, measureAnchor) : [],
    });
  }, [scene]);

  return (
    <svg ref={svg} class="k-flow-edges" aria-hidden="true">
      {paths.edges.map(({ kind, path, from, to, childId, isFromCache, isIdle }, i) => (
        <path
          key={i}
          class="k-flow-edge"
          d={path}
          data-kind={kind}
          data-into={childId}
          data-route={kind === 'bypass' ? undefined : `${from}>${to}`}
          data-cached={isFromCache || undefined}
          data-idle={isIdle || undefined}
          data-selected={scene.selectedRdd?.id === childId || undefined}
          style={{
            '--k-tint': typeof from === 'number' && !isIdle ? getSeriesColor(from) : 'var(--k-muted)',
          }}
        />
      ))}
      {paths.provenance.map(({ path, isDirect }) => (
        <path key={path} class="k-flow-link" d={path} data-direct={isDirect || undefined} />
      ))}
    </svg>
  );
}
