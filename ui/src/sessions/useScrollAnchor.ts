import { useLayoutEffect, useRef } from "react";

const NEAR_END = 24;

/**
 * Follows a growing list from its end, and otherwise keeps the line being read where it is, which WebKit
 * does not do by itself. The line of `request` is brought into view when that changes.
 */
export function useScrollAnchor(request: string | null) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLOListElement>(null);

  useLayoutEffect(() => {
    const [pane, list] = [scroller.current, content.current];
    if (!pane || !list) return;
    const lines = () => [...list.children].filter((line) => line instanceof HTMLElement);
    let anchor: { line: HTMLElement; offset: number } | undefined;
    const note = () => {
      const atEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR_END;
      const line = lines().find(({ offsetTop, offsetHeight }) => offsetTop + offsetHeight > pane.scrollTop);
      if (!atEnd) anchor = line && { line, offset: line.offsetTop - pane.scrollTop };
      else anchor = atRequest();
    };
    // At the end, new lines may push a request up as far as the top, and no further: the keys answer it.
    const atRequest = () => {
      const line = lines().find(({ dataset }) => dataset.request === request);
      return line && line.offsetTop >= pane.scrollTop ? { line, offset: 0 } : undefined;
    };
    const restore = () => {
      if (!anchor) pane.scrollTop = pane.scrollHeight;
      else if (anchor.line.isConnected) pane.scrollTop = anchor.line.offsetTop - anchor.offset;
    };
    pane.scrollTop = 0;
    anchor = atRequest();
    restore();

    const observer = new ResizeObserver(restore);
    observer.observe(list);
    pane.addEventListener("scroll", note);
    return () => {
      observer.disconnect();
      pane.removeEventListener("scroll", note);
    };
  }, [request]);

  return { scroller, content };
}
