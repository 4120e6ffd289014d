// Follow the system's light or dark setting, as Gradio does on the chat page.

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.body.classList.toggle("dark", dark.matches);
dark.onchange();
