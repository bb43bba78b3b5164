/** The parts that a site repeats on its pages, which a reader need not be shown twice. */
import type { Landmark } from '../../../bridge/protocol/wire';
import type { Line } from './line';
import { idOf } from './registry';
import { parentOf } from './tree';

const DECLARED = Object.entries({
  navigation: 'nav, [role=navigation], [role=menubar]',
  sidebar: 'aside, [role=complementary]',
  header: '[role=banner], header:not(main *, [role=main] *, section *)',
  footer: '[role=contentinfo], footer:not(main *, [role=main] *, section *)',
});
/** Ids and classes. A bare "header" or "footer" is as often a card's. */
const HINTED = Object.entries({
  navigation: /^((site|page|main|app|global|top|side|primary|secondary)[-_]?)?(nav|navbar|navigation)$/i,
  sidebar: /^((site|page|main|app|left|right)[-_]?)?sidebar$/i,
  header: /^((site|global|app)[-_]?header|masthead|topbar)$/i,
  footer: /^(site|global|app|page)[-_]?footer$/i,
});
/** What stands in one of these belongs to it, and not to the site. */
const OWNERS = 'article, li, tr, form, dialog, [role=article], [role=listitem], [role=row], [role=dialog], [role=alertdialog]';
/** A part that takes more of the viewport than this, both ways, is the page itself. */
const MAX_SHARE = 0.6;

type Place = Omit<Landmark, 'link'> | 'owned' | undefined;

function kindOf(element: Element): string | undefined {
  const marks = [element.id, ...element.classList];
  const [kind] = DECLARED.find(([, selector]) => element.matches(selector)) ?? HINTED.find(([, hint]) => marks.some((mark) => hint.test(mark))) ?? [];
  if (!kind) return undefined;
  const { width, height } = element.getBoundingClientRect();
  return width > MAX_SHARE * innerWidth && height > MAX_SHARE * innerHeight ? undefined : kind;
}

function linkOf(element: Element): string | undefined {
  const leads = element instanceof HTMLAnchorElement && element.protocol.startsWith('http') && !/^(#[^/!]*)?$/.test(element.getAttribute('href') ?? '');
  return leads ? element.href : undefined;
}

/** Gives a function that says which landmark a line is in. Where they nest, the outermost counts. */
export function landmarks(): (line: Line) => Landmark | undefined {
  const places = new Map<Element, Place>();
  const placeOf = (element: Element | null): Place => {
    if (!element || element === document.body) return undefined;
    if (!places.has(element)) {
      const outer = placeOf(parentOf(element));
      const kind = outer ? undefined : kindOf(element);
      places.set(element, outer ?? (kind ? { id: idOf(element), kind } : element.matches(OWNERS) ? 'owned' : undefined));
    }
    return places.get(element);
  };
  return ({ element }) => {
    const place = placeOf(element);
    return typeof place === 'object' ? { ...place, link: linkOf(element) } : undefined;
  };
}
