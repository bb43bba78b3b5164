/** An address that acts when it is loaded has to name an object or carry a token. The escape of a letter or a space is neither. */
const namesObject = (part: string): boolean => /\d/.test(part.replace(/%(20|[89a-f][0-9a-f])/gi, ''));

/** How a tab came by its page, which decides what may be done when that page is lost. The daemon keeps its verdict for when the browser is lost too. */
export class Provenance {
  /** The page may hold input, which loading it again would not bring back. Of a page that was not seen to arrive, that is assumed. */
  edited = true;
  private repeatable: string | undefined;

  committed({ url, transitionType, transitionQualifiers }: { url: string; transitionType: string; transitionQualifiers: string[] }): void {
    // A discarded tab's successor starts blank.
    if (url === 'about:blank') return;
    this.edited = false;
    const { pathname = '', search, hash = '' } = URL.parse(url) ?? {};
    const answersForm = transitionType === 'form_submit' && transitionQualifiers.includes('server_redirect');
    // A link may be an action, whatever its address.
    const plain = (transitionType === 'typed' && !namesObject(pathname)) || url === this.repeatable;
    // A single-page app keeps its path and its query in the fragment.
    const plainFragment = !namesObject(hash) && !/[?=]/.test(hash);
    this.repeatable = search === '' && plainFragment && (answersForm || plain) ? url : undefined;
  }

  /** Whether loading the address again only shows the page, and repeats no action. */
  mayRepeat(url: string): boolean {
    return url === this.repeatable;
  }
}
