// What only the served page is given: by form.go, draft.go, saved.go, offer.go and live.go.

interface Detail {
  folder: string;
  offer: { picks: { selector: string; shared?: boolean }[][]; general: string[] };
}

interface RuleForm {
  text: string;
  ctl: boolean;
  name: string;
  description: string;
  severity: string;
  settings: Record<string, string>;
}

interface Origin {
  file: string;
  name: string;
  revision: string;
}

interface SavedRule {
  origin: Origin;
  form: RuleForm;
  locked?: string;
  processes: Record<string, number>;
}

interface Preview {
  mistakes?: string[];
  warnings?: string[];
  column?: number;
  conflict?: { revision?: string; text?: string };
  english?: string;
  keeps?: string[];
  breaks?: string[];
  noRuns?: string;
  result?: Result;
  processes?: (Cell & { file: string; name: string })[];
  rulesFile: string;
}

interface Walk {
  scene: Scene;
  taken: number;
  choices: { move: string; step: Frame }[];
  incomplete: boolean;
  rules: { rule: string; state: string; notes?: string[] }[];
}

// What the modules give each other.

/** One pattern of a rule that is being built. */
interface Part {
  join: string;
  negated: boolean;
  pattern: string;
  count: number;
  within: string;
  scope: string;
  /** The events, as they stand in their fields. */
  slots: Record<string, string>;
  /** What a click last put in each slot. Only that may be replaced by another click. */
  picked: Record<string, string>;
}

/** A rule that is being written. Each way of writing it keeps its own content. */
interface Draft {
  mode: "form" | "sentence" | "ctl";
  parts: Part[];
  sentence: string;
  ctl: string;
  name: string;
  description: string;
  severity: string;
  reach: "here" | "all" | "listed";
  settings: Record<string, string>;
  origin?: Origin;
}

/** The content of a tab. It is made once, and so keeps its fields and its focus. */
interface Panel {
  element: HTMLElement;
  /** Is called when the tab is opened, and while it is open after each check. */
  show(stage: Stage, recheck: boolean): void;
  /** Is called when another tab is opened. */
  hide?(): void;
}
