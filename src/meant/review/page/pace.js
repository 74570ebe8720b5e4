// Nothing is answered before it can have been read, and the second half of a double tap does nothing.

const MILLISECONDS_TO_READ = 400;

let [shownAt, movedAt] = [-Infinity, -Infinity];

const isRecent = (time) => performance.now() - time < MILLISECONDS_TO_READ;

/** Something else may now be under the finger. */
export const noteMove = () => (movedAt = performance.now());
export const noteShown = () => (shownAt = noteMove());
export const isUnread = () => isRecent(shownAt);
export const hasJustMoved = () => isRecent(movedAt);
