const post = async (page) => (await fetch("list", { method: "POST", body: new URLSearchParams({ page }) })).text();
Promise.all([2, 3].map(post)).then((answers) => (document.title = `${answers}`));
