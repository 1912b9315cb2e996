function missed(button) { button.textContent = "KEEP what only a real click reaches, healed"; }
function never() { return "CUT what neither exploring nor verifying reaches"; }
