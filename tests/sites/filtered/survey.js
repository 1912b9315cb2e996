document.documentElement.dataset.survey = "loaded by the tracker";
