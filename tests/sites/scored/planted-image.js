document.getElementById("gallery").innerHTML = '<img src="heron.svg" alt="A heron" width="300" height="180">';
