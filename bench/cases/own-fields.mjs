export default {
  about: 'Fields that a page builds for itself: boxes that pass the focus on a frame late, a terminal on a canvas and an ARIA slider.',
  files: {
    'index.html': `
      <h1>Console</h1>
      <p id="code">${[1, 2, 3, 4].map((place) => `<input aria-label="Place ${place}" maxlength="1" size="1">`).join('')}</p>
      <div style="position: relative; width: 400px; cursor: text">
        <textarea id="keys" aria-label="Shell" style="position: absolute; width: 6px; height: 12px; opacity: 0"></textarea>
        <div><canvas id="glass" width="400" height="60"></canvas></div>
      </div>
      <div id="zoom" role="slider" tabindex="0" aria-label="Font size" aria-valuemin="8" aria-valuemax="30" aria-valuenow="12" style="width: 20px; height: 20px; background: gray"></div>
      <script>
        byId('code').oninput = ({ target }) => {
          requestAnimationFrame(() => target.nextSibling?.focus());
          report('code', [...byId('code').children].map((box) => box.value).join(''));
        };
        let line = '';
        byId('keys').oninput = ({ target }) => {
          line += target.value;
          target.value = '';
          byId('glass').getContext('2d').fillText(line, 4, 20);
          report('line', line);
        };
        byId('zoom').onkeydown = ({ key, target }) => {
          target.ariaValueNow = Number(target.ariaValueNow) + ({ ArrowUp: 2, ArrowDown: -2 }[key] ?? 0);
          report('size', target.ariaValueNow);
        };
      </script>`,
  },
  steps: [
    { do: 'type', target: 'Place 1', text: '6093', keys: true },
    { do: 'type', target: 'Shell', text: 'uptime', keys: true },
    { do: 'type', target: 'Font size', text: '18' },
  ],
  expect: { code: '6093', line: 'uptime', size: '18' },
};
