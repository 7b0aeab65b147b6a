// Terms with their meanings, and a few large figures, each under its label.
import type { ComponentChildren, JSX } from "preact";

export type Term = readonly [term: ComponentChildren, meaning: ComponentChildren];
export type Figure = readonly [label: string, figure: string | number | undefined];

export function Terms({ terms, look }: { terms: readonly Term[]; look?: string }): JSX.Element {
  return (
    <dl class={look}>
      {terms.map(([term, meaning], place) => (
        <div key={place}>
          <dt>{term}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Figures({ figures }: { figures: readonly Figure[] }): JSX.Element {
  return <Terms look="figures" terms={figures.map(([label, figure]) => [label, figure?.toLocaleString("en")])} />;
}
