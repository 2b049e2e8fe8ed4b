// Replays a recording. It knows lists and edits, and nothing about any game.

// A list with a gap at its last edit, so that an edit early in a long list does not shift the rest.
class List {
  before = [];
  after = []; // last first

  get length() {
    return this.before.length + this.after.length;
  }

  at(index) {
    return index < this.before.length ? this.before[index] : this.after[this.length - 1 - index];
  }

  splice(at, count, items) {
    while (this.before.length > at) this.after.push(this.before.pop());
    while (this.before.length < at) this.before.push(this.after.pop());
    const left = this.after.splice(this.after.length - count).reverse();
    for (const item of items) this.before.push(item);
    return left;
  }
}

class Replay {
  lists = [];
  position = -1;

  constructor(frames) {
    this.frames = frames;
    this.last = frames.length - 1;
  }

  list(number) {
    return (this.lists[number] ??= new List());
  }

  get frame() {
    return this.frames[this.position];
  }

  seek(position) {
    const target = Math.max(0, Math.min(this.last, position));
    while (this.position < target) this.swap(this.frames[++this.position]);
    while (this.position > target) this.swap(this.frames[this.position--]);
  }

  // Makes each edit and turns it into its own inverse, so one routine goes both ways.
  swap(frame) {
    for (const edit of frame.edits ?? []) {
      const [list, at, count, items] = edit;
      edit[2] = items.length;
      edit[3] = this.list(list).splice(at, count, items);
    }
  }

  // Whether the step that led here put this item in its list.
  isNew(list, index) {
    const edit = this.position > 0 && this.frame.edits?.find(([edited]) => edited === list);
    if (!edit) return false;
    const [, at, count, left] = edit;
    return index >= at && index < at + count && !left.includes(this.list(list).at(index));
  }
}

