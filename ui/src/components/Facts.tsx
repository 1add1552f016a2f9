import type { ReactNode } from "react";

export function Fact({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <div className="fact">
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

interface SectionProps {
  title: string;
  note?: ReactNode;
  /** Sits at the far end of the heading. */
  aside?: ReactNode;
  ruled?: boolean;
  children: ReactNode;
}

export function Section({ title, note, aside, ruled = true, children }: SectionProps) {
  return (
    <section>
      <div className={`section-heading ${ruled ? "" : "unruled"}`}>
        <h3>{title}</h3>
        {note && <span className="section-note">{note}</span>}
        {aside && <span className="section-aside">{aside}</span>}
      </div>
      {children}
    </section>
  );
}
