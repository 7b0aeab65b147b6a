// Ratings over time. A version's rating is one figure, so each line is level until its author changes versions.
import type { RatingSeries } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { date, number } from "../text";

const colours = ["#2583c5", "#d55e00", "#009e73", "#c2569a", "#b88600", "#1ba3b5", "#8262d6", "#808080"];
export const mostLines = colours.length;
const gridSteps = [50, 100, 200, 500, 1000];
const mostGridLines = 6;

function gridOf(ratings: number[]): number[] {
  const [least, most] = [Math.min(...ratings), Math.max(...ratings)];
  const step = gridSteps.find((step) => (most - least) / step < mostGridLines - 2) ?? most - least;
  const first = Math.ceil(least / step) - 1;
  return Array.from({ length: Math.floor(most / step) + 2 - first }, (_, line) => (first + line) * step);
}

const describe = ({ author, points }: RatingSeries): string =>
  `${author}: ${points.map(({ rating }) => (rating ? number(rating.value) : "withdrawn")).join(", then ")}`;

export function RatingChart({ series }: { series: RatingSeries[] }): JSX.Element {
  const [chosen, setChosen] = useState<string>();
  const points = series.flatMap((line) => line.points);
  const ratings = points.flatMap(({ rating }) => (rating ? [rating.value] : []));
  if (ratings.length === 0) return <p class="empty">No version has been on the ladder yet.</p>;

  const grid = gridOf(ratings);
  const [low = 0, high = 0] = [grid[0], grid.at(-1)];
  const start = Math.min(...points.map(({ at }) => at));
  // The browser's clock may be behind the server's.
  const end = Math.max(Date.now() / 1000, ...points.map(({ at }) => at + 1));
  // In hundredths of the plot, which is stretched to fit; what must keep its shape is laid over it.
  const x = (at: number): number => (100 * (at - start)) / (end - start);
  const y = (rating: number): number => (100 * (high - rating)) / (high - low);
  const path = (line: RatingSeries): string =>
    line.points
      .map(({ at, rating }, index) => {
        if (!rating) return "";
        const move = line.points[index - 1]?.rating ? "L" : "M";
        return `${move}${x(at)} ${y(rating.value)}H${x(line.points[index + 1]?.at ?? end)}`;
      })
      .join("");
  const highlights = series.some(({ author }) => author === chosen);
  const look = ({ author }: RatingSeries, index: number) => ({
    color: colours[index],
    opacity: highlights && chosen !== author ? 0.15 : 1,
  });
  return (
    <div class="chart">
      <div class="plot chart-plot" role="img" aria-label={`Ratings over time. ${series.map(describe).join(". ")}.`}>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <path class="grid" d={grid.map((rating) => `M0 ${y(rating)}H100`).join("")} />
          {series.map((line, index) => (
            <path key={line.author} style={look(line, index)} d={path(line)} />
          ))}
        </svg>
        {grid.map((rating) => (
          <small key={rating} style={{ top: `${y(rating)}%` }}>
            {number(rating)}
          </small>
        ))}
        {series.map((line, index) =>
          line.points.map(
            ({ at, version, rating }) =>
              rating && (
                <i
                  key={`${line.author} ${at} ${version}`}
                  style={{ ...look(line, index), left: `${x(at)}%`, top: `${y(rating.value)}%` }}
                  title={`${line.author}, version ${version}: ${number(rating.value)}, from ${date(at)}`}
                />
              ),
          ),
        )}
      </div>
      <p class="chart-dates note">
        <span>{date(start)}</span> <span>now</span>
      </p>
      {series.length > 1 && (
        <div class="chart-key" role="group" aria-label="Highlight an author">
          {series.map(({ author }, index) => (
            <button
              key={author}
              class="quiet"
              aria-pressed={chosen === author}
              onClick={() => setChosen(chosen === author ? undefined : author)}
            >
              <i style={{ color: colours[index] }} />
              <bdi>{author}</bdi>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
