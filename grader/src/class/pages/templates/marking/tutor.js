/** Asks for the tutor's name, and for their share of the class. */
function askTutor() {
  const { tutor, share } = storage.kept;
  byId("tutor-name").value = tutor ?? "";
  byId("share-number").value = share.number;
  byId("share-number").max = byId("share-of").value = share.of;
  byId("tutor").showModal();
}

byId("marking-tutor").onclick = askTutor;
byId("share-of").oninput = () => { byId("share-number").max = byId("share-of").value; };
byId("tutor").querySelector("form").onsubmit = event => {
  event.preventDefault();
  storage.change(kept => {
    kept.tutor = byId("tutor-name").value.trim();
    kept.share = { number: byId("share-number").valueAsNumber, of: byId("share-of").valueAsNumber };
  });
  byId("tutor").close();
  goTo(queue().includes(desk.student) ? desk.student : nextUnmarked() ?? queue()[0]);
};
// No line is made without a name.
byId("tutor").onclose = () => { if (storage.kept.tutor === null && !byId("marking").hidden) location.hash = "to-mark"; };
