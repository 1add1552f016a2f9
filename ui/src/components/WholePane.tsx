import type { ReactNode } from "react";

/** A screen with no list beside it. */
export function WholePane({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="detail-pane" aria-label={title}>
      <header className="pane-header outer">
        <h1>{title}</h1>
      </header>
      {children}
    </section>
  );
}
