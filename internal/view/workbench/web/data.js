/** @param {string} id */
function embedded(id) {
  const text = document.getElementById(id)?.textContent;
  return text ? JSON.parse(text) : undefined;
}

/**
 * Asks the server. A refusal becomes an error with the server's words. The query carries the token.
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 */
export async function ask(route, request, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/${route}${location.search}`, { method: "POST", headers, body: JSON.stringify(request), signal });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/**
 * Returns null if the server still has this version.
 * @param {string} [version]
 * @returns {Promise<Overview | null>}
 */
export async function loadOverview(version) {
  return embedded("overview") ?? ask("overview", { version });
}

/**
 * @param {Overview} overview
 * @param {number} index
 * @returns {Promise<Detail>}
 */
export async function loadDetail(overview, index) {
  return embedded(`process-${index}`) ?? ask("process", { file: overview.processes[index].file });
}

/** @param {unknown} error */
export function messageOf(error) {
  if (error instanceof TypeError) return "The workbench does not answer. Is bpelcheck serve still running?";
  return error instanceof Error ? error.message : String(error);
}
