// Line drawings on a grid of 24, in the colour of the text. They decorate: the text beside them carries the meaning.
import type { JSX } from "preact";

const paths = {
  check: "M4 13l5 5L20 7",
  cross: "M6 6l12 12M18 6L6 18",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  first: "M18 5l-7 7 7 7M6 5v14",
  last: "M6 5l7 7-7 7M18 5v14",
  link: "M10 14a4 4 0 005.7 0l3.5-3.5a4 4 0 00-5.7-5.7l-1 1M14 10a4 4 0 00-5.7 0l-3.5 3.5a4 4 0 005.7 5.7l1-1",
  bulb: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0112 0c0 3-3 4-3 6z",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  search: "M4 11a7 7 0 1014 0 7 7 0 10-14 0M16 16l5 5",
  sun: "M8 12a4 4 0 108 0 4 4 0 10-8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M19 5l-1.5 1.5M5 19l1.5-1.5M19 19l-1.5-1.5",
  moon: "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  help: "M2 12a10 10 0 1020 0 10 10 0 10-20 0M9 9.5a3 3 0 114 2.8c-.7.3-1 .9-1 1.5M12 17v.1",
  cup: "M7 3h10v7a5 5 0 01-10 0zM7 5H3v2a4 4 0 004 4M17 5h4v2a4 4 0 01-4 4M12 15v5M8 21h8",
  sound: "M3 9h4l5-4v14l-5-4H3zM16 9a4 4 0 010 6M19 6a8 8 0 010 12",
  silent: "M3 9h4l5-4v14l-5-4H3zM16 9l6 6M22 9l-6 6",
  person: "M8 8a4 4 0 108 0 4 4 0 10-8 0M4 21a8 6.5 0 0116 0",
  screen: "M3 5h18v12H3zM8 21h8M12 17v4",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

/** A button that shows only its icon. */
export function IconButton({
  icon,
  label,
  onClick,
}: {
  icon: IconName;
  label: string;
  onClick: () => void;
}): JSX.Element {
  return (
    <button class="quiet square" aria-label={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export type Step = [label: string, icon: IconName, possible: boolean, press: () => void];

/** The buttons that move through a match. */
export function Steps({ steps }: { steps: Step[] }): JSX.Element {
  return (
    <div class="steps">
      {steps.map(([label, icon, possible, press], place) => (
        <button key={place} aria-label={label} title={label} aria-disabled={!possible} onClick={press}>
          <Icon name={icon} />
        </button>
      ))}
    </div>
  );
}
