// Turns what is typed in the Tags field into chips, as real editors do: Enter or a comma adds one,
// and Backspace in the empty field takes the last one away.
const field = document.getElementById('tags');
const chips = document.getElementById('chips');

function addChip(tag) {
  const chip = Object.assign(document.createElement('li'), { className: 'chip' });
  const value = Object.assign(document.createElement('input'), { type: 'hidden', name: 'tag', value: tag });
  const remove = Object.assign(document.createElement('button'), {
    type: 'button',
    textContent: '×',
    ariaLabel: `Remove ${tag}`,
    onclick: () => chip.remove(),
  });
  chip.append(tag, value, remove);
  chips.append(chip);
}

function takeTags() {
  for (const part of field.value.split(/[,，]/)) {
    const tag = part.trim();
    if (tag && ![...chips.querySelectorAll('input')].some((input) => input.value === tag)) addChip(tag);
  }
  field.value = '';
}

field.addEventListener('keydown', (event) => {
  if (event.isComposing) return;
  if (event.key === 'Enter' || event.key === ',') {
    event.preventDefault();
    takeTags();
  } else if (event.key === 'Backspace' && field.value === '') {
    chips.lastElementChild?.remove();
  }
});
takeTags();
