// The review's graph: how the match would end under perfect play, before each move and after the last.
import type { Analysis, PlyReview } from "@proto/review_pb";
import type { JSX, TargetedPointerEvent } from "preact";
import { classes } from "../parts/common";
import { moverAt, other } from "../rules";
import { signed } from "../text";
import { markOf, valuesOf } from "./judge";
import { nameOf, sideOf, type Scene } from "./scene";

/** The margins of the near seat. */
function margins({ plies }: Analysis, { near }: Scene): number[] {
  const forNear = (review: PlyReview, value: bigint): number => Number(moverAt(review.ply) === near ? value : -value);
  return [
    ...plies.slice(0, 1).map((review) => forNear(review, valuesOf(review)[0])),
    ...plies.map((review) => forNear(review, valuesOf(review)[1])),
  ];
}

export function Graph(props: { scene: Scene; analysis: Analysis; onStep: (ply: number) => void }): JSX.Element {
  const { scene, analysis } = props;
  const values = margins(analysis, scene);
  const last = values.length - 1;
  const extent = Math.max(1, ...values.map(Math.abs));
  // In hundredths of the plot, which is stretched to fit; what must keep its shape is laid over it.
  const x = (ply: number): number => (100 * ply) / last;
  const y = (ply: number): number => 50 - (29 * (values[ply] ?? 0)) / extent;
  const at = (ply: number) => ({ left: `${x(ply)}%`, top: `${y(ply)}%` });
  const line = values.map((_, ply) => `${x(ply)},${y(ply)}`).join(" ");
  const seek = (event: TargetedPointerEvent<HTMLElement>): void => {
    if (event.buttons !== 1) return;
    const box = event.currentTarget.getBoundingClientRect();
    props.onStep(Math.round(((event.clientX - box.x) / box.width) * last));
  };
  const ahead = (seat: 0 | 1): string => `${nameOf(scene, seat)} ahead`;
  return (
    <div
      class="graph"
      role="img"
      aria-label={`The margin of ${scene.match.names[scene.near]} under perfect play, by move: ${values.map(signed).join(", ")}`}
    >
      <span class="legend far">{ahead(other(scene.near))}</span>
      <span class="legend near">{ahead(scene.near)}</span>
      <div class="plot" onPointerDown={seek} onPointerMove={seek}>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <clipPath id="area">
            <polygon points={`0,50 ${line} 100,50`} />
          </clipPath>
          <rect class="near" width="100" height="50" clip-path="url(#area)" />
          <rect class="far" y="50" width="100" height="50" clip-path="url(#area)" />
          <path class="zero" d="M0 50H100" />
          <path class="cursor" d={`M${x(scene.ply)} 0V100`} />
          <polyline points={line} />
        </svg>
        {analysis.plies
          .filter((review) => markOf(analysis, review))
          .map((review) => (
            <span key={review.ply} class={`mark ${sideOf(scene, moverAt(review.ply))}`} style={at(review.ply)}>
              {markOf(analysis, review)}
            </span>
          ))}
        <span class={classes({ now: true, below: y(scene.ply) < 50 })} style={at(scene.ply)}>
          <b>{signed(values[scene.ply] ?? 0)}</b>
        </span>
      </div>
    </div>
  );
}
