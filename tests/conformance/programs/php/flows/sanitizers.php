<?php

$a = source();
$b = clean($a);
sink($b); // safe
sink($a); // flow
