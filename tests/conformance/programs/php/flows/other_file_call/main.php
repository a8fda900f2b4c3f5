<?php

use Shop\Library\Reader;

require __DIR__ . '/settings.php';

\Shop\Library\take('fixed', source());
sink(Reader::fetch()); // flow
sink((new Reader())->fixed(source())); // safe
sink($entered); // flow
sink($title); // safe
