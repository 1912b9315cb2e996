// Кириллица перед функциями сдвигает все смещения.
function used() { return "KEEP эта функция вызывается при загрузке"; }
function idle() { return "CUT а эту функцию никто и никогда не вызывает"; }
document.title = used();
