/** Reshapes the lines found inside an element, once the walker has left it. Each takes those lines and gives their replacement. */
import { classState } from './clues';
import type { Line, Place } from './line';
import type { Labels } from './names';
import { MAX_NAME, nameOf, textOf } from './names';
import { roleOf } from './roles';
import { withFewRefs } from './scraps';
import { isVisible, surfaceOf } from './sight';
import { statesOf } from './states';
import { cut, tidy } from './text';
import { isSmall, lineage } from './tree';

/** A row with more lines than this lays out a page; it is not a record. */
const MAX_ROW_LINES = 60;
/** An element with only a listener and more lines than this is there for the controls inside it. */
const MAX_CONTROL_LINES = 4;
const MAX_CARD_LINES = 12;
const MAX_WIDGET_SIZE = 8;

const isProse = (line: Line): boolean => line.kind === 'text' || line.kind === 'picture';

/** `cells` holds the lines of each cell. Controls follow the row, each on a line of its own. */
export function asRow(row: Element, lines: Line[], cells: Line[][], place: Place): Line[] {
  const nested = lines.some((line) => line.kind === 'row' || line.kind === 'frame');
  if (cells.length < 2 || lines.length === 0 || lines.length > MAX_ROW_LINES || nested) return lines;
  // A form laid out as a table has a field's label in one cell and the field in the next.
  const captions = cells[0]?.some((line) => line.labels && !cells[0]?.some((other) => other.element === line.labels));
  if (captions || lines.some((line) => line.role === 'group')) return lines;
  const reads = (line: Line): boolean => (isProse(line) && !line.labels) || line.role === 'link' || line.role === 'clickable';
  const texts = cells.map((cell) => cell.filter(reads).map((line) => line.name).join(' ').replaceAll('|', '\\|'));
  const inCells = new Set(cells.flat());
  const rest = lines.filter((line) => !isProse(line) || !inCells.has(line) || line.labels);
  const name = texts.slice(0, texts.findLastIndex(Boolean) + 1).join(' | ');
  // A row of nothing but like controls, such as a calendar's week, would only say them twice.
  const onlyChoices = rest.length === lines.length && new Set(lines.map((line) => line.role)).size === 1;
  if (!name || (onlyChoices && !row.querySelector('th, [role=columnheader]'))) return lines;
  for (const line of rest) line.depth += 1;
  return [{ anchor: row, element: row, kind: 'row', role: 'row', name, states: statesOf(row), ...place, item: row }, ...rest];
}

/** Whether two of the lines stand in sibling elements of one kind, as choices that share a listener do. */
function holdsChoices(element: Element, lines: Line[]): boolean {
  const paths = lines.map((line) => [...lineage(line.element).filter((at) => at !== element && element.contains(at))].reverse());
  return paths.slice(1).some((path, index) => {
    const other = paths[index] ?? [];
    const fork = path.findIndex((at, depth) => at !== other[depth]);
    return fork >= 0 && path[fork]?.localName === other[fork]?.localName && path[fork]?.classList[0] === other[fork]?.classList[0];
  });
}

/**
 * Offers an element that has no role but reacts to the pointer. `certain` means that its cursor or its
 * attributes say so; a mere listener may be there on behalf of the elements inside.
 */
export function asClickable(element: Element, lines: Line[], certain: boolean, place: Place, labels: Labels): Line[] {
  const [first] = lines;
  if (first?.kind === 'row' && first.element === element) {
    first.offered = true;
    return lines;
  }
  const prose = lines.filter(isProse);
  const plain = prose.length === lines.length;
  // A click on one text reaches the element too, whereas one on the element's middle may hit another choice.
  const texts = lines.length > MAX_CARD_LINES ? undefined : prose.filter((line) => line.kind === 'text');
  const draggable = element.getAttribute('draggable') === 'true';
  const several = !texts || (texts.length > 1 && !draggable && (!certain || holdsChoices(element, texts)));
  if (several || lines.some((line) => line.kind === 'row')) {
    offerEach(lines, certain || lines.length <= MAX_CONTROL_LINES);
    if (certain) withFewRefs(element, lines);
    return lines;
  }
  // A wrapper adds nothing to the controls inside unless it has words of its own.
  if (!plain && (prose.every((line) => line.labels) || (!certain && lines.length - prose.length > 1))) return lines;
  const words = prose.map((line) => line.name).join(' ');
  const declared = tidy(element.ariaLabel ?? '');
  const name = cut(declared || words || tidy(element.getAttribute('title') ?? textOf(element)), MAX_NAME);
  const value = declared && !declared.includes(words) ? cut(words, MAX_NAME) : undefined;
  const states = statesOf(element);
  const aim = plain || draggable ? element : (texts[0]?.element ?? element);
  const line: Line = { anchor: element, element: aim, kind: 'control', role: 'clickable', name, value, states, ...place };
  if (plain) standInForField(line, labels);
  return [line, ...(words.length > MAX_NAME ? lines : lines.filter((inner) => !isProse(inner)))];
}

/** A custom select or switch keeps its role, label and state on a field that it hides inside itself. */
function standInForField(line: Line, labels: Labels): void {
  const parent = line.element.parentElement;
  const around = !line.name && parent && isSmall(parent, MAX_WIDGET_SIZE) ? parent : line.element;
  const [field, another] = around.querySelectorAll('input[role=combobox], input[type=checkbox], input[type=radio]');
  if (!field || another || isVisible(surfaceOf(field))) return;
  const role = roleOf(field);
  const name = nameOf(field, role, labels);
  const value = role === 'combobox' && name ? line.name : undefined;
  Object.assign(line, { role, name: name || line.name, value, states: statesOf(field), borrowed: true });
}

/** Gives refs to the entries of a list whose listener serves them all, unless they have controls of their own. */
export function offerEach(lines: Line[], despiteControls = false): void {
  if (!despiteControls && lines.some((line) => line.kind === 'control')) return;
  for (const line of lines) {
    if (line.kind === 'row') line.offered = true;
    if (line.kind !== 'text' || line.labels || line.name.length > MAX_NAME) continue;
    line.offered = true;
    const state = classState(line.element);
    if (state) line.states = [state];
  }
}

/** Libraries hide a native field and draw their own beside it, leaving the label on the hidden one. */
function takeOverLabel(label: Line, widget: Line | undefined): boolean {
  const field = label.labels;
  if (!field || widget?.kind !== 'control' || !field.matches('select, textarea, input[type=text], input:not([type])')) return false;
  const beside = field.nextElementSibling?.contains(widget.element) === true || widget.element.contains(field);
  if (!beside) return false;
  if (!widget.value && widget.name !== label.name && !widget.borrowed) widget.value = widget.name;
  const role = widget.role !== 'clickable' ? widget.role : field.localName === 'select' ? 'combobox' : 'textbox';
  Object.assign(widget, { role, name: label.name, borrowed: true });
  return true;
}

/** Drops text that only repeats the name of the control or container beside it. */
export function withoutEchoes(lines: Line[]): Line[] {
  const names = new Map<Element, string>();
  for (const line of lines) if (line.kind === 'control') names.set(line.element, line.name);
  return lines.filter((line, index) => {
    if (line.kind !== 'text' && line.role !== 'clickable') return true;
    if (line.labels && names.get(line.labels)?.includes(line.name)) return false;
    const [before, after] = [lines[index - 1], lines[index + 1]];
    if (line.labels && !names.has(line.labels) && takeOverLabel(line, after)) return false;
    const titles = line.kind === 'text' && !line.offered && before?.kind === 'container' && before.name === line.name;
    const labelsNext = after?.kind === 'control' && after.name === line.name && after.element.hasAttribute('aria-labelledby');
    return !titles && !labelsNext;
  });
}
