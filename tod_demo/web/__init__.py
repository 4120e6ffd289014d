"""The app in the browser. This is the only home of Gradio, FastAPI and Plotly; scripts and styles are in `static`."""
