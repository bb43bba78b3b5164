export default {
  about: 'Controls with no name: icons, colour swatches, and switches whose labels are only set beside them.',
  files: {
    'index.html': `
      <style>button { width: 32px; height: 24px; } i { display: block; height: 12px; background: gray; }</style>
      <h1>Note</h1>
      <p><button onclick="report('tool', 'pin')"><i class="mdi mdi-pin"></i></button>
        <button onclick="report('tool', 'copy')"><i class="mdi mdi-content-copy"></i></button></p>
      <p><button style="background: gold" onclick="report('paper', 'gold')"></button>
        <button style="background: forestgreen" onclick="report('paper', 'forestgreen')"></button></p>
      <div><span>Show ruler</span> <button role="switch" aria-checked="false" onclick="report('option', 'ruler')"></button></div>
      <div><span>Wrap lines</span> <button role="switch" aria-checked="false" onclick="report('option', 'wrap')"></button></div>`,
  },
  steps: [
    { do: 'click', target: 'copy' },
    { do: 'click', target: 'green' },
    { do: 'click', target: 'Wrap lines' },
  ],
  expect: { tool: 'copy', paper: 'forestgreen', option: 'wrap' },
};
