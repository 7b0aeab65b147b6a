// A dialog over the page. It gives the focus back when it goes.
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icons";

interface ModalProps {
  title: string;
  look?: string;
  /** Selects the element that has the focus at first. */
  focus?: string;
  /** Whether the children have the only button that closes it. */
  bare?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

export function Modal({ title, look = "", focus, bare, onClose, children }: ModalProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    const element = dialog.current;
    element?.showModal();
    const first = focus ? element?.querySelector<HTMLElement>(focus) : undefined;
    first?.focus({ preventScroll: true });
    if (!bare && first instanceof HTMLInputElement) first.select();
    return () => {
      element?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, [focus, bare]);
  return (
    <dialog ref={dialog} class={`card ${look}`} onCancel={onClose} aria-labelledby={id}>
      <div class="heading">
        <h2 id={id} dir="auto">
          {title}
        </h2>
        {!bare && <IconButton icon="cross" label="Close" onClick={onClose} />}
      </div>
      {children}
    </dialog>
  );
}
