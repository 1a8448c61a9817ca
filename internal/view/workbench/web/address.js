// The address holds the reader's place, so that links, Back and reload keep it.

/** @returns {Place} */
export function currentPlace() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * The address of a place, with the filters of the table as they are.
 * @param {Place} place
 */
export function addressWith(place) {
  const { filter, show } = currentPlace();
  return `#${new URLSearchParams(Object.entries({ ...place, ...{ filter, show, ...place } }).flatMap(([key, value]) => (value ? [[key, value]] : [])))}`;
}

/**
 * The address of a process, and of one of its results.
 * @param {string} file
 * @param {string} [rule]
 */
export function addressOf(file, rule) {
  return addressWith({ file, rule });
}

/**
 * Changes some of the address. Back returns from a visit, and passes over any other change.
 * @param {Place} change
 */
export function moveTo(change, visit = false) {
  history[visit ? "pushState" : "replaceState"](history.state, "", addressWith({ ...currentPlace(), ...change }));
}
