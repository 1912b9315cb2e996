document.write("<p>The timetable that readers come to this page for.</p>");
