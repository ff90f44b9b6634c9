// The kernel's editor, and the view of the generated shader.
import { autocompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Extension } from '@codemirror/state';
import {
  drawSelection, EditorView, highlightActiveLine, highlightActiveLineGutter, highlightSpecialChars,
  keymap, lineNumbers,
} from '@codemirror/view';
import type { Problem } from '../common/protocol';
import { glsl } from './glsl';

const LONG_SELECTION = 200;

function codeView(label: string): Extension {
  return [
    glsl, lineNumbers(), highlightSpecialChars(), drawSelection(), bracketMatching(),
    EditorView.lineWrapping, EditorView.contentAttributes.of({'aria-label': label}),
  ];
}

/** Left to itself, Chromium takes minutes to type over a line that has thousands of tokens. */
function typeOverLongSelection(event: InputEvent, view: EditorView): boolean {
  const {from, to} = view.state.selection.main;
  if (event.inputType !== 'insertText' || event.data === null || to - from < LONG_SELECTION) return false;
  view.dispatch(view.state.replaceSelection(event.data), {userEvent: 'input.type', scrollIntoView: true});
  return true;
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private faultyPosition = 0;

  constructor(parent: HTMLElement, onEdit: (source: string) => void, onRun: () => void) {
    const run = (): boolean => {
      onRun();
      return true;
    };
    this.extensions = [
      lintGutter(), codeView('Kernel'), history(), highlightActiveLine(), highlightActiveLineGutter(),
      indentUnit.of('    '), indentOnInput(), closeBrackets(),
      autocompletion({activateOnTyping: false, icons: false}),
      keymap.of([
        {key: 'Mod-Enter', run}, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap,
        indentWithTab,
      ]),
      EditorView.domEventHandlers({
        // A file that is dropped is a picture, and no text to insert.
        drop: event => Boolean(event.dataTransfer?.files.length),
        beforeinput: typeOverLongSelection,
      }),
      EditorView.updateListener.of(({docChanged, changes, state}) => {
        if (!docChanged) return;
        this.faultyPosition = changes.mapPos(this.faultyPosition);
        onEdit(state.doc.toString());
      }),
    ];
    this.view = new EditorView({parent});
  }

  /** With a history of its own, so that undoing never brings back another kernel. */
  open(source: string): void {
    this.faultyPosition = 0;
    this.view.setState(EditorState.create({doc: source, extensions: this.extensions}));
  }

  mark(problem: Problem | undefined): void {
    const {state} = this.view;
    if (!problem?.place) {
      this.view.dispatch(setDiagnostics(state, []));
      return;
    }
    const line = state.doc.line(Math.min(problem.place.line, state.doc.lines));
    const from = this.faultyPosition = Math.min(line.from + problem.place.column - 1, line.to);
    const to = state.wordAt(from)?.to ?? from;
    this.view.dispatch(setDiagnostics(state, [{
      from, to: Math.min(Math.max(to, from + 1), line.to), severity: 'error', message: problem.message,
    }]));
  }

  goToMark(): void {
    this.view.dispatch({selection: {anchor: this.faultyPosition}, scrollIntoView: true});
    this.view.focus();
  }
}

export class ShaderView {
  private readonly view: EditorView;

  constructor(parent: HTMLElement) {
    const extensions = [codeView('Generated shader'), EditorState.readOnly.of(true), keymap.of(defaultKeymap)];
    this.view = new EditorView({parent, extensions});
  }

  show(shader: string): void {
    this.view.dispatch({changes: {from: 0, to: this.view.state.doc.length, insert: shader}});
  }
}
