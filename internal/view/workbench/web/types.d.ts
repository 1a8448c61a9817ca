// What view.go, model.go, cases.go and the package scene give the page.

type Box = [x: number, y: number, width: number, height: number];
type Point = [x: number, y: number];

interface Overview {
  summary: string;
  status: number;
  rules: string;
  problems?: string[];
  errors: number;
  date?: string;
  processes: { file: string; name: string; cells: Cell[] }[];
  live?: boolean;
  version?: string;
}

interface Cell {
  rule: string;
  status: "holds" | "violated" | "undecided" | "vacuous" | "suppressed";
  severity: string;
  standing: "proved" | "assuming" | "bounded" | "vacuous" | "undecided" | "baselined" | "waived" | "violated";
  count?: number;
  accepted?: number;
  share?: string;
}

interface Result extends Cell {
  description?: string;
  sentence?: string;
  limit?: string;
  english: string;
  message: string;
  assumes?: string[];
  findings?: Finding[];
  witness?: Scene;
  cases?: CaseCounts;
}

interface EventLog {
  model?: string;
  cases: number;
  open: number;
  events: number;
  variants: number;
  first?: string;
  last?: string;
  periods: { name: string; cases: number }[];
}

interface CaseCounts {
  violating: number;
  names: string[];
  byPeriod: number[];
  variants: Variant[];
}

interface Variant {
  cases: number;
  violating: number;
  example: string;
  scene: Scene;
}

interface Finding {
  fingerprint?: string;
  severity?: string;
  message: string;
  file: string;
  line: number;
  accepted?: string;
  scene: Scene;
}

interface Scene {
  start: Frame;
  frames: Frame[];
  opening: number;
  decisive: number;
  loop: number;
  assumed?: string[];
  needsFault?: boolean;
}

interface Frame {
  at: number;
  focus: number;
  lit?: Record<string, "passed" | "relevant" | "failing" | "decisive">;
  edges?: number[];
  tokens?: Record<string, number>;
  waits?: Record<string, string>;
  actor?: string;
  text: string;
  kind?: "branch" | "fault";
  matches?: string[];
  remark?: string;
  waiting?: string[];
  values?: [name: string, value: string][];
}

interface Detail {
  file: string;
  name: string;
  language: "bpel" | "bpmn" | "net" | "rybu" | "composition" | "log";
  activities: Activity[];
  edges?: Edge[];
  lanes?: { name: string; box: Box }[];
  wiring?: string[];
  sources: { file: string; text?: string; tags?: Record<string, string> }[];
  results: Result[];
  log?: EventLog;
}

interface Activity {
  parent: number;
  shape: string;
  tag: string;
  name?: string;
  target?: string;
  label?: string;
  process?: string;
  implied?: boolean;
  folded?: boolean;
  called?: boolean;
  source?: number;
  line?: number;
  end?: number;
  box?: Box;
  caption?: Box;
  opening?: string;
}

interface Edge {
  from: number;
  to: number;
  flow?: number;
  name?: string;
  label?: string;
  message?: boolean;
  points?: Point[];
  caption?: Box;
}

// What the modules give each other.

/** What the address says. A step counts from 1. */
type Place = Partial<Record<"view" | "file" | "rule" | "finding" | "case" | "step" | "filter" | "show", string>>;

/** A picture of a process, in which each activity has the attribute data-id, and each arrow data-edge. */
interface Drawing {
  element: HTMLElement;
  /** Makes an activity visible, and returns what stands for it. */
  reveal(id: number): Element | undefined;
  /** Draws the arrows, once the picture is on the page and whenever it has changed. */
  connect(): void;
  /** Folds or unfolds everything. */
  fold?(folded: boolean): void;
}

/** The diagram and the source of one process. */
interface Stage {
  element: HTMLElement;
  detail: Detail;
  /** Where the cases of a log are summed up, in place of the source. */
  cases: HTMLElement;
  /** Shows a scene as far as one of its frames, or for -1 its start. Without a scene nothing is lit. */
  play(scene?: Scene, index?: number): void;
  /** Is told of a click on an activity. */
  onPick?: (id: number) => void;
  mounted(): void;
}
