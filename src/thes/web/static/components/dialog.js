// A modal dialog that is open for as long as it is rendered.

import { html, useLayoutEffect, useRef } from "../ui.js";

function closeOnBackdropClick({ target, currentTarget: dialog, clientX, clientY }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isOutside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (target === dialog && isOutside) dialog.close();
}

export function Dialog({ id, title, onClose, children, ...attributes }) {
  const ref = useRef();
  useLayoutEffect(() => ref.current.showModal(), []);
  return html`
    <dialog id=${id} ref=${ref} aria-labelledby="${id}-title" data-scroll-id=${id}
      onClose=${onClose} onClick=${closeOnBackdropClick} ...${attributes}>
      <form method="dialog" class="heading">
        <h2 id="${id}-title">${title}</h2>
        <button class="close" aria-label="Close">×</button>
      </form>
      ${children}
    </dialog>`;
}
