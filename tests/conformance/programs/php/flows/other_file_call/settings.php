<?php

$entered = source();
$title = 'fixed';
