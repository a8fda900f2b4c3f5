<?php

$a = source();
sink($a); // flow
$a = 'fixed';
sink($a); // safe
