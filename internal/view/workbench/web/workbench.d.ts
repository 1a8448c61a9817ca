// What only the served page is given.

interface Preview {
  mistakes?: string[];
  warnings?: string[];
  column?: number;
  english?: string;
  keeps?: string[];
  breaks?: string[];
  noRuns?: string;
  result?: Result;
  rulesFile: string;
  revision: string;
}

interface Walk {
  scene: Scene;
  choices: { move: number; step: Frame }[];
  incomplete: boolean;
  rules: { rule: string; state: string; notes?: string[] }[];
}
