/** A file in the editor. Saved is its text on disk, and version the digest of that; both are empty for a new net. */
interface NetDraft { file: string; text: string; saved: string; version: string }

interface NetPoint { x: number; y: number }

/** Its kind is the name of its element. */
interface NetNode extends NetPoint { element: Element; id: string; kind: string; name: string; tokens: number; final: number; placed: boolean }

/** Its id is its own only within one reading, because files repeat and omit those of arcs. */
interface NetArc { element: Element; id: string; from: NetNode; to: NetNode; weight: number; type: string; bends: NetPoint[] }

/** Spread is the pixels for one unit of the file, and origins says where each page is drawn. */
interface Net {
  document: XMLDocument; element: Element; page: Element; elements: Element[];
  nodes: Map<string, NetNode>; arcs: NetArc[]; spread: number; origins: Map<Element | null, NetPoint>;
}

interface NetSpot { file: string; id: string; name?: string; tokens?: number }
interface NetFinding { check: string; message: string; at?: NetSpot[]; run?: NetSpot[]; marking?: NetSpot[] }
interface Soundness { verdict: string; findings?: NetFinding[] }
