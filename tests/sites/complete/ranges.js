const piece = async (range) => {
  const response = await fetch("paper.pdf", { headers: { Range: `bytes=${range}` } });
  return `${response.status}${await response.text()}`;
};
Promise.all(["0-2", "3-5", "6-"].map(piece)).then((pieces) => (document.title = `${pieces}`));
