/** Short forms of the gauntlet's steps. `near` is text that comes just before the target. */

export const click = (target, near) => ({ do: 'click', target, near });
export const hover = (target, near) => ({ do: 'hover', target, near });
export const type = (target, text, near) => ({ do: 'type', target, text, near });
export const select = (target, value) => ({ do: 'select', target, value });
export const press = (key) => ({ do: 'press', key });
export const read = (pattern) => ({ do: 'read', pattern });
