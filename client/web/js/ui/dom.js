// Describes elements, and brings the page in line with a description. Elements that stay are kept,
// so focus, typing and a click in progress survive a redraw. Strings only ever become text nodes.

/**
 * Attributes, `on…` handlers and these: `key` identifies an element among its siblings, `vars` sets
 * CSS variables, `mounted` and `drawn` are called with the element once and after every redraw.
 * @typedef {Record<string, any>} Props
 * @typedef {{selector: string, props: Props, children: (Shape | string)[]}} Shape
 * @typedef {Shape | string | number | false | null | undefined | Children} Child
 * @typedef {{[index: number]: Child, length: number}} Children
 * @typedef {{node: Node, shape: Shape | string | null, children: Map<string, Drawn>}} Drawn
 * @typedef {{after: (() => void)[], handled: (result: unknown) => void}} Pass
 */

const SVG = 'http://www.w3.org/2000/svg';
const SVG_TAGS = new Set(['svg', 'path', 'text']);
const NOT_ATTRIBUTES = new Set(['key', 'class', 'vars', 'mounted', 'drawn']);
const PROPERTIES = new Set(['value', 'checked', 'selected']);

/**
 * @param {string} selector A tag and its classes, such as `button.primary`.
 * @param {Props | null} [props]
 * @param {...Child} children
 * @returns {Shape}
 */
export function h(selector, props, ...children) {
  return { selector, props: props ?? {}, children: flatten(children) };
}

/** @param {Child[]} children @returns {(Shape | string)[]} */
function flatten(children) {
  return children.flatMap((child) => {
    if (typeof child === 'number') return [String(child)];
    if (!child) return [];
    return typeof child === 'string' || 'selector' in child ? [child] : flatten(Array.from(child));
  });
}

/**
 * @param {Element} root
 * @param {Pass['handled']} handled Gets what each event handler returns.
 * @returns {(content: Child) => void}
 */
export function painter(root, handled) {
  /** @type {Drawn} */
  const top = { node: root, shape: null, children: new Map() };
  return (content) => {
    /** @type {Pass} */
    const pass = { after: [], handled };
    patchChildren(top, flatten([content]), pass);
    for (const hook of pass.after) hook();
  };
}

/** @param {Drawn} parent @param {(Shape | string)[]} shapes @param {Pass} pass */
function patchChildren(parent, shapes, pass) {
  const wanted = identify(shapes);
  for (const [id, old] of parent.children) {
    if (wanted.has(id)) continue;
    parent.node.removeChild(old.node);
    parent.children.delete(id);
  }
  let next = parent.node.firstChild;
  for (const [id, shape] of wanted) {
    const drawn = parent.children.get(id) ?? create(shape);
    parent.children.set(id, drawn);
    patch(drawn, shape, pass);
    if (drawn.node === next) next = next.nextSibling;
    else parent.node.insertBefore(drawn.node, next);
  }
}

/** @param {(Shape | string)[]} shapes */
function identify(shapes) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return new Map(
    shapes.map((shape) => {
      const kind = typeof shape === 'string' ? '' : `${shape.selector} ${shape.props.key ?? ''}`;
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      return [`${kind} ${seen.get(kind)}`, shape];
    }),
  );
}

/** @param {Shape | string} shape @returns {Drawn} */
function create(shape) {
  const node = typeof shape === 'string' ? new Text() : createElement(shape.selector.split('.')[0]);
  return { node, shape: null, children: new Map() };
}

/** @param {string} tag */
function createElement(tag) {
  return SVG_TAGS.has(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/** @param {Drawn} drawn @param {Shape | string} shape @param {Pass} pass */
function patch(drawn, shape, pass) {
  const old = drawn.shape;
  if (old === shape) return;
  drawn.shape = shape;
  if (typeof shape === 'string') {
    drawn.node.nodeValue = shape;
    return;
  }
  const element = /** @type {HTMLElement} */ (drawn.node);
  const before = old && typeof old !== 'string' ? old.props : {};
  const { props } = shape;
  if (!old || before.class !== props.class) setClasses(element, shape);
  for (const [name, value] of Object.entries(props.vars ?? {})) {
    if (before.vars?.[name] !== value) element.style.setProperty(`--${name}`, String(value));
  }
  for (const name of Object.keys({ ...before, ...props })) {
    if (before[name] !== props[name]) setProp(element, name, props[name], pass);
  }
  patchChildren(drawn, shape.children, pass);
  if (!old && props.mounted) pass.after.push(() => props.mounted(element));
  if (props.drawn) pass.after.push(() => props.drawn(element));
}

/** @param {Element} element @param {Shape} shape */
function setClasses(element, { selector, props }) {
  const classes = [...selector.split('.').slice(1), props.class].flat().filter(Boolean);
  element.setAttribute('class', classes.join(' '));
}

/** @param {Element} element @param {string} name @param {any} value @param {Pass} pass */
function setProp(element, name, value, pass) {
  if (NOT_ATTRIBUTES.has(name)) return;
  if (name.startsWith('on')) {
    Reflect.set(element, name, value && ((/** @type {Event} */ e) => pass.handled(value(e))));
  } else if (PROPERTIES.has(name) && !(name === 'value' && element instanceof HTMLOptionElement)) {
    // An option's value is an attribute: without one, it falls back to its text.
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
  } else if (value === undefined || value === null) {
    element.removeAttribute(name);
  } else if (typeof value === 'boolean' && !name.startsWith('aria-')) {
    element.toggleAttribute(name, value);
  } else {
    element.setAttribute(name, String(value));
  }
}
