// Shows that a box scrolls, for as long as its end is out of sight. A phone draws no scroll bar until it is touched.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../parts/icons";

/** Goes last in the box. */
export function MoreBelow(): JSX.Element {
  const end = useRef<HTMLDivElement>(null);
  const [cut, setCut] = useState(false);
  useEffect(() => {
    if (!end.current) return;
    const seen = (entries: IntersectionObserverEntry[]): void => setCut(!entries.at(-1)?.isIntersecting);
    const observer = new IntersectionObserver(seen, { root: end.current.parentElement });
    observer.observe(end.current);
    return () => observer.disconnect();
  }, []);
  const scroll = (): void => {
    const box = end.current?.parentElement;
    box?.scrollBy({ top: 0.75 * box.clientHeight, behavior: "smooth" });
  };
  return (
    <>
      <div class="end" ref={end} />
      <div class="more-below">
        {cut && (
          <button tabIndex={-1} aria-label="More words below" onClick={scroll}>
            more <Icon name="down" />
          </button>
        )}
      </div>
    </>
  );
}
